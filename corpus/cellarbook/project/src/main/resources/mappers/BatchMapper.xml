<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="wine.cellarbook.batch.BatchMapper">

  <sql id="ofWinery">
    select id, name, variety, vintage, litres, stage from batches where winery_id = #{wineryId}
  </sql>

  <insert id="insert">
    insert into batches (id, winery_id, name, variety, vintage, litres, stage)
    values (#{batch.id}, #{wineryId}, #{batch.name}, #{batch.variety}, #{batch.vintage}, #{batch.litres}, #{batch.stage})
  </insert>

  <update id="updateStage">
    update batches set stage = #{stage} where id = #{id}
  </update>

  <select id="find" resultType="wine.cellarbook.batch.Batch">
    <include refid="ofWinery"/>
    and id = #{id}
  </select>

  <select id="search" resultType="wine.cellarbook.batch.Batch">
    <include refid="ofWinery"/>
    <if test="vintage != null">and vintage = #{vintage}</if>
    <if test="stage != null">and stage = #{stage}</if>
    <if test="variety != null">and variety ilike '%${variety}%'</if>
    order by vintage desc, name
  </select>
</mapper>
